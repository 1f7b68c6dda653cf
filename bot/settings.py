"""Settings, read from the environment. docs/settings.md describes each."""

import os
from pathlib import Path
from typing import Any, Literal

import platformdirs
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)

from bot.errors import TriageError

MB = 1024 * 1024
TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
_REPOSITORY = r"^[\w.-]+/[\w.-]+$"

AZURE_HOSTS = "*.blob.core.windows.net"
# Hugging Face redirects to many hosts of its CDN and of Xet, all under its own domains.
MODEL_HOSTS = ("huggingface.co", "*.huggingface.co", "*.hf.co", "storage.googleapis.com", AZURE_HOSTS)

CommaSeparated = tuple[str, ...]


class Settings(BaseModel):
    """Every setting. A field is read from the environment variable of its name in upper case."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True)

    github_app_id: PositiveInt | None = None
    github_private_key: SecretStr | None = None
    github_token: SecretStr | None = None
    github_webhook_secret: SecretStr | None = None
    github_api_url: str = "https://api.github.com"
    database_url: SecretStr | None = None
    port: int = Field(8000, ge=1, le=65535)

    triage_data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("iree-triage"))
    triage_cache_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("iree-triage"))
    triage_cache_gb: PositiveFloat = 12
    triage_sandbox: Literal["auto", "landlock", "bubblewrap", "off"] = "auto"
    triage_nightly_index: str = "https://iree.dev/pip-release-links.html"
    triage_torch_index: str = TORCH_INDEX
    triage_download_hosts: CommaSeparated = (
        "github.com",
        "gist.github.com",
        "gist.githubusercontent.com",
        "codeload.github.com",
        "raw.githubusercontent.com",
        "media.githubusercontent.com",
        "objects.githubusercontent.com",
        "release-assets.githubusercontent.com",
        "github-production-repository-file-5c1aeb.s3.amazonaws.com",
        *MODEL_HOSTS,
    )
    triage_artifact_hosts: CommaSeparated = (
        "productionresultssa*.blob.core.windows.net",
        "*.actions.githubusercontent.com",
    )

    triage_download_mb: PositiveFloat = 25
    triage_unpacked_mb: PositiveFloat = 512
    triage_compile_seconds: PositiveFloat = 600
    triage_hang_seconds: PositiveFloat = 60
    triage_run_modules: bool = True
    triage_devices: tuple[Literal["cuda", "hip", "vulkan"], ...] = ()
    triage_run_seconds: PositiveFloat = 120
    triage_run_scripts: bool = True
    triage_script_seconds: PositiveFloat = 120
    triage_reduce_seconds: PositiveFloat = 600
    triage_unasked_test_seconds: PositiveFloat = 180
    triage_memory_mb: PositiveInt = 8192
    triage_disk_mb: PositiveInt = 4096
    triage_output_mb: PositiveFloat = 512
    triage_processes: PositiveInt = 64

    triage_repositories: CommaSeparated = ()
    triage_bot_login: str | None = None
    triage_compiler_repository: str = Field("iree-org/iree", pattern=_REPOSITORY)  # TRIAGE_UPSTREAM's old name
    triage_upstream: str = Field(default_factory=lambda given: given["triage_compiler_repository"], pattern=_REPOSITORY)
    triage_upstream_token: SecretStr | None = None
    triage_dry_run: bool = False
    triage_follow_ups: bool = True
    triage_user_quota: PositiveInt = 20
    triage_repository_quota: PositiveInt = 200
    triage_github_seconds: PositiveInt = 15
    triage_write_seconds: NonNegativeFloat = 1
    triage_sweep: bool = True
    triage_sweep_flips: PositiveInt = 10

    triage_host: str = "0.0.0.0"
    triage_dashboard_password: SecretStr | None = Field(None, min_length=16)
    web_concurrency: PositiveInt = 2
    triage_db_connections: int = Field(20, ge=10)
    # Background work may take one of these, so a second is needed for new issues.
    triage_jobs: int = Field(2, ge=2, le=32)
    triage_attempts: PositiveInt = 16
    triage_retry_seconds: PositiveFloat = 2
    triage_edit_seconds: NonNegativeFloat = 10
    triage_lease_seconds: float = Field(30, ge=1)
    triage_chore_seconds: float = Field(600, ge=1)
    triage_results_mb: PositiveFloat = 512
    triage_inputs_mb: PositiveFloat = 2000
    triage_details_mb: PositiveFloat = 1024

    def __init__(self, **given: Any) -> None:
        # pydantic-settings would do this, and importing it would add a tenth to a command's time.
        fields = Settings.model_fields
        environment = {name.lower(): value for name, value in os.environ.items() if value and name.lower() in fields}
        super().__init__(**environment | given)

    @field_validator(
        "triage_download_hosts", "triage_artifact_hosts", "triage_repositories", "triage_devices", mode="before"
    )
    @classmethod
    def _split_commas(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        return [part.strip().lower() for part in value.split(",") if part.strip()]

    @field_validator("triage_nightly_index", "triage_torch_index")
    @classmethod
    def _a_page_or_off(cls, value: str) -> str:
        if value.lower() == "off":
            return "off"
        if not value.startswith(("http://", "https://")):
            raise ValueError("give an http:// or https:// URL, or off")
        return value

    @field_validator("triage_data_dir", "triage_cache_dir")
    @classmethod
    def _absolute(cls, value: Path) -> Path:
        return value.expanduser().resolve()

    @property
    def database(self) -> str:
        """The database as a SQLAlchemy URL."""
        if self.database_url is None:
            return f"sqlite:///{self.triage_data_dir / 'triage.sqlite'}"
        scheme, separator, rest = self.database_url.get_secret_value().partition("://")
        # Heroku writes postgres://, which SQLAlchemy rejects.
        if scheme in ("postgres", "postgresql"):
            scheme = "postgresql+psycopg"
        return scheme + separator + rest

    @property
    def cache_bytes(self) -> int:
        return int(self.triage_cache_gb * 1024 * MB)

    def serves(self, repository: str) -> bool:
        """Whether the bot works on a repository. With TRIAGE_REPOSITORIES unset, it works on any."""
        return not self.triage_repositories or repository in self.triage_repositories


def load_settings() -> Settings:
    """The settings, or a TriageError that names each bad one."""
    try:
        return Settings()
    except ValidationError as error:
        own = (fault for fault in error.errors() if fault["type"] != "default_factory_not_called")
        faults = (f"{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in own)
        raise TriageError("bad setting " + "; ".join(faults)) from None
