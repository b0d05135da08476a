"""The `wakagi` command."""

import argparse
import os
import sys

# One thread is the fastest for our arrays, and each idle BLAS thread reserves memory. It must precede numpy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import segno
import uvicorn
from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError

from wakagi.settings import EVERY_INTERFACE, Settings, lan_addresses
from wakagi.store.database import Database


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="wakagi",
        description="Serves Wakagi. Each option is also a WAKAGI_* environment variable.",
        argument_default=argparse.SUPPRESS,
    )
    for name, field in Settings.model_fields.items():
        action = "store_true" if field.annotation is bool else "store"
        parser.add_argument("--" + name.replace("_", "-"), action=action, help=field.description)
    options = vars(parser.parse_args())
    # Worker processes build their own settings, from the environment.
    os.environ.update({f"WAKAGI_{name.upper()}": str(value) for name, value in options.items()})
    try:
        settings = Settings()
    except ValidationError as error:
        parser.error("; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors()))
    try:
        database = Database(settings.database)
        database.migrate()
        database.close()
    except (SQLAlchemyError, OSError) as error:
        sys.exit(f"wakagi: cannot open the database: {error}")
    serve(settings)


def serve(settings: Settings) -> None:
    announce(settings)
    uvicorn.run(
        "wakagi.web.app:create_app",
        factory=True,
        host=settings.listening_host,
        port=settings.port,
        workers=settings.workers,
        # Addresses hold the ids that view links are made of.
        access_log=False,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_keep_alive=30,
        timeout_graceful_shutdown=2,
    )


def announce(settings: Settings) -> None:
    hosts = [settings.listening_host]
    if settings.listening_host in EVERY_INTERFACE:
        hosts = lan_addresses() or ["127.0.0.1"]
    urls = [f"http://{f'[{host}]' if ':' in host else host}:{settings.port}" for host in hosts]
    urls = [settings.public_url, *urls] if settings.public_url else urls
    print(f"Wakagi is at {urls[0]}", *(f"       and {url}" for url in urls[1:]), sep="\n")
    if settings.classroom:
        # Half-height blocks need a Unicode terminal.
        segno.make_qr(urls[0]).terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
    sys.stdout.flush()
