"""A picture without its metadata, upright, and of a size that every protocol takes."""

import io
from typing import TYPE_CHECKING, NamedTuple

from arena.files.attachments.errors import UnusableFile
from arena.files.limits import MAX_PICTURE_PIXELS
from arena.wording import gettext_noop

if TYPE_CHECKING:  # Pillow is large, so it is loaded with the first picture.
    from PIL import Image

# Larger ones are scaled down. Ten, in base64, must fit in Gemini's 20 MB for a request.
LONGEST_SIDE = 2048
MOST_BYTES = 1_400_000
QUALITY = 90


class Picture(NamedTuple):
    media_type: str
    data: bytes
    width: int
    height: int


def is_picture(data: bytes) -> bool:
    return bool(_format_of(data))


def _format_of(data: bytes) -> str:
    if data.startswith(b"\x89PNG"):
        return "PNG"
    if data.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    return "WEBP" if data.startswith(b"RIFF") and data[8:12] == b"WEBP" else ""


def bare_picture(data: bytes) -> Picture:
    from PIL import Image

    kind = _format_of(data)
    image = _opened(data, kind)
    fits = max(image.size) <= LONGEST_SIDE and len(data) <= MOST_BYTES
    # Each encoding of a JPEG or WebP loses detail, and would make an exported one a new file.
    if fits and _is_bare(image, data, kind):
        return Picture(f"image/{kind.lower()}", data, *image.size)
    pixels, side = _pixels(image, kind), LONGEST_SIDE
    while True:
        pixels.thumbnail((side, side), Image.Resampling.LANCZOS)
        saved = io.BytesIO()
        pixels.save(saved, kind, quality=QUALITY)
        if saved.tell() <= MOST_BYTES:
            return Picture(f"image/{kind.lower()}", saved.getvalue(), *pixels.size)
        side = max(pixels.size) * 3 // 4


def _opened(data: bytes, kind: str) -> "Image.Image":
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data), formats=[kind])
        if image.width * image.height > MAX_PICTURE_PIXELS:
            raise Image.DecompressionBombError
        image.load()
    except Image.DecompressionBombError:
        raise UnusableFile(
            gettext_noop(
                "the picture has more than the limit of %(limit)s million pixels. Scale it down."
            ),
            limit=MAX_PICTURE_PIXELS // 1_000_000,
        ) from None
    except (OSError, SyntaxError, ValueError) as error:
        raise UnusableFile(
            gettext_noop("the picture is damaged or cut off. Save it again, and attach that copy.")
        ) from error
    # A phone's JPEG may hold further frames too, but those are previews and depth maps.
    if kind != "JPEG" and getattr(image, "is_animated", False):
        raise UnusableFile(gettext_noop("the picture is animated. Attach the frame that matters."))
    return image


def _is_bare(image: "Image.Image", data: bytes, kind: str) -> bool:
    """Whether it is known to hold nothing but pixels. Pillow passes over some chunks of a PNG."""
    if kind == "JPEG":
        segments = [(name, len(content)) for name, content in getattr(image, "applist", [])]
        ends_once = data.find(b"\xff\xd9") == len(data) - 2
        return segments == [("APP0", 14)] and ends_once and image.mode in ("RGB", "L")
    if kind == "WEBP":
        return set(_riff_chunks(data)) <= {b"VP8 ", b"VP8L", b"VP8X", b"ALPH"}
    return False


def _riff_chunks(data: bytes) -> list[bytes]:
    names, place = [], 12
    while place < len(data):
        names.append(data[place : place + 4])
        size = int.from_bytes(data[place + 4 : place + 8], "little")
        place += 8 + size + size % 2
    return names


def _pixels(image: "Image.Image", kind: str) -> "Image.Image":
    from PIL import ImageOps

    upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
        upright = upright.point(lambda value: value / 256)
    is_transparent = kind != "JPEG" and upright.has_transparency_data
    pixels = upright.convert("RGBA" if is_transparent else "RGB")
    pixels.info.clear()
    return pixels
