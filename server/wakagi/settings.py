"""What the operator can set. Each setting is a command-line option and a WAKAGI_* variable."""

from functools import cached_property
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, CliSuppress, SettingsConfigDict
from sqlalchemy import URL

from wakagi.networks import is_loopback, lan_addresses
from wakagi.table.limits import Limits
from wakagi.tree.data import MOST_ROWS

_USUAL = Limits()
EVERY_INTERFACE = ("0.0.0.0", "::")


def _usual_database() -> str:
    file = user_data_path("wakagi", appauthor=False) / "wakagi.sqlite"
    return URL.create("sqlite", database=str(file)).render_as_string()


class ServerSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WAKAGI_", env_ignore_empty=True)

    # Only the browser edition's own start-up sets this. Its `public_url` is the shell page, folder and all.
    in_browser: CliSuppress[bool] = False
    host: str = Field("127.0.0.1", description="the address to listen on")
    port: int = Field(8000, ge=0, le=65535, description="the port to listen on")
    database: str = Field(default_factory=_usual_database, description="an SQLAlchemy URL")
    workers: int = Field(1, ge=1, description="how many server processes to run")
    public_url: str | None = Field(
        None,
        pattern=r"^https?://[^/\s]+(/[^\s#]*)?$",
        description="the address that links and QR codes carry",
    )
    root_path: str = Field(
        "", pattern=r"^(/[\w.~-]+)*/?$", description="the folder to serve under, behind a proxy"
    )
    classroom: bool = Field(False, description="let the class connect from the start")
    open: bool = Field(False, description="open the browser; use another port if this one is taken")
    jobs: int = Field(2, ge=1, description="how many long jobs each worker runs at once")
    max_storage_mb: int = Field(10_000, ge=1, description="the most that stored files and tables may fill")
    creations_per_minute: int = Field(3000, ge=1, description="the most new trees and rooms from one address")
    max_upload_mb: int = Field(_USUAL.upload_bytes >> 20, ge=1, description="the largest upload")
    max_rows: int = Field(_USUAL.rows, ge=1, le=MOST_ROWS, description="the most rows in a table")
    max_columns: int = Field(_USUAL.columns, ge=1, description="the most columns in a table")
    max_cells: int = Field(_USUAL.cells, ge=1, description="the most cells in a table")
    max_classes: int = Field(_USUAL.classes, ge=2, description="the most classes in a target")
    max_cell_characters: int = Field(_USUAL.cell_characters, ge=1, description="the longest cell")

    @field_validator("public_url")
    @classmethod
    def _has_no_folder(cls, url: str | None, info: ValidationInfo) -> str | None:
        if url and urlsplit(url).path.strip("/") and not info.data.get("in_browser"):
            raise ValueError("give only the scheme and host; a folder belongs in root_path")
        return url

    @cached_property
    def limits(self) -> Limits:
        return Limits(
            upload_bytes=self.max_upload_mb << 20,
            rows=self.max_rows,
            columns=self.max_columns,
            cells=self.max_cells,
            classes=self.max_classes,
            cell_characters=self.max_cell_characters,
        )

    def addresses(self) -> list[str]:
        """Where the server can be reached, the likeliest first."""
        hosts = [self.listening_host]
        if self.listening_host in EVERY_INTERFACE:
            hosts = lan_addresses() or ["127.0.0.1"]
        urls = [origin(host, self.port) for host in hosts]
        return [
            url + self.root for url in ([self.public_url.rstrip("/"), *urls] if self.public_url else urls)
        ]

    @property
    def root(self) -> str:
        return self.root_path.rstrip("/")

    @property
    def on_laptop(self) -> bool:
        """Whether the teacher decides, on the class page, which network can reach the server."""
        return (self.open or self.classroom) and self.workers == 1 and is_loopback(self.host)

    @property
    def listening_host(self) -> str:
        """Where to listen when there is no class page to choose a network on."""
        return EVERY_INTERFACE[0] if self.classroom else self.host


def origin(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
