"""Limits on what is read. They lie well above real use, and keep time and memory bounded."""

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 256 * MEGABYTE
MAX_ROWS = 1_500_000
MAX_COLUMNS = 500
MAX_CELLS = 24_000_000
# A table in memory, where a repeated value counts once. Parsing it takes as much again, or more.
MAX_HELD_BYTES = 300 * MEGABYTE
# A zip, a workbook or a Parquet file, once it is no longer compressed.
MAX_UNPACKED_BYTES = 1024 * MEGABYTE
# The workbook library holds a whole sheet: every cell up to the last, and a copy of each text.
MAX_SHEET_CELLS = 6_500_000
MAX_SHEET_TEXT_BYTES = 128 * MEGABYTE
MAX_JSON_DEPTH = 32
# One line or JSON object, with all that is in it.
MAX_RECORD_CHARS = 8_000_000

MAX_TEXT_CHARS = 200_000
MAX_NAME_CHARS = 200
MAX_SOURCE_CHARS = 2_000
MAX_TURNS = 100
MAX_HISTORY_MESSAGES = 2 * MAX_TURNS
MAX_TAGS = 100

MAX_ATTACHMENTS = 10
MAX_ATTACHMENT_BYTES = 20 * MEGABYTE
# All the files that one table or zip attaches, with their texts.
MAX_ATTACHED_BYTES = 512 * MEGABYTE
MAX_ZIP_FILES = 20_000
MAX_ZIP_TABLES = 100
MAX_DOCUMENT_CHARS = 1_000_000
MAX_DOCUMENT_PAGES = 1000
# The XML in a Word file, all of which is parsed into memory.
MAX_WORD_XML_BYTES = 20 * MEGABYTE
MAX_PICTURE_PIXELS = 50_000_000

# Any one number but training compute, so that a count fits a database's 32-bit integer.
MAX_NUMBER = 2_000_000_000
# The votes that a file's counts stand for.
MAX_VOTES = 10_000_000_000
# Dollars for a million tokens. It keeps every sum of costs finite.
MAX_PRICE = 1_000_000
# FLOP. A number below the least is a logarithm or in another unit.
MIN_COMPUTE, MAX_COMPUTE = 1e9, 1e40
