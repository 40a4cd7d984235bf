"""A picture whose content a model cannot guess."""

import io
import secrets

from arena.generation.providers.types import Picture

WIDTH, HEIGHT = 448, 224


def random_number() -> str:
    return str(100_000 + secrets.randbelow(900_000))


def picture_of(number: str) -> Picture:
    """Large and plain, since it tests the server and not the model's eyes."""
    from PIL import Image, ImageDraw, ImageFont  # not at the start: it is large

    image = Image.new("RGB", (WIDTH, HEIGHT), "white")
    font = ImageFont.load_default(size=96)
    ImageDraw.Draw(image).text((WIDTH / 2, HEIGHT / 2), number, "black", font, anchor="mm")
    image.save(data := io.BytesIO(), "PNG")
    return Picture("sign.png", "image/png", data.getvalue())
