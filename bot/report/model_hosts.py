"""The many forms of a link to Hugging Face, Google Cloud Storage or Azure blob storage, and the one that is fetched."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

HUB = "huggingface.co"
_GOOGLE = "storage.googleapis.com"
_AZURE = ".blob.core.windows.net"

# Each form of a link into a bucket, without its query, and where anyone can download a public file from.
_BUCKET_FORMS = {
    r"gs://(.+)": rf"https://{_GOOGLE}/\1",
    r"https?://(?:storage|www)\.googleapis\.com/(?:download/)?storage/v1/b/([^/]+)/o/(.+)": rf"https://{_GOOGLE}/\1/\2",
    r"https?://storage\.(?:googleapis|cloud\.google)\.com/(.+)": rf"https://{_GOOGLE}/\1",
    r"https?://([\w.-]+)\.storage\.googleapis\.com/(.*)": rf"https://{_GOOGLE}/\1/\2",
    r"https?://console\.cloud\.google\.com/storage/browser/(?:_details/)?([^;]+)(?:;.*)?": rf"https://{_GOOGLE}/\1",
    r"https?://(\w+)\.(?:blob|dfs)\.core\.windows\.net/(.+)": rf"https://\1{_AZURE}/\2",
    r"(?:wasb|abfs)s?://([\w-]+)@(\w+)\.(?:blob|dfs)\.core\.windows\.net/(.*)": rf"https://\2{_AZURE}/\1/\3",
}
_BUCKET_PATTERNS = [(re.compile(form, re.ASCII), address) for form, address in _BUCKET_FORMS.items()]
# These pick a version of the file. Any other part of a query may be a credential, such as a SAS token.
_VERSION_KEYS = ("generation", "versionid", "snapshot")

_REPOSITORY = r"(?: (?P<kind>datasets|spaces) / )? (?P<name> [\w.-]{1,100} (?:/[\w.-]{1,100})?? )"
_REVISION = r"(?P<revision> refs/(?:pr|convert)/[\w.-]+ | [^/]+ )"
_HUB_FORMS = (
    rf"""
    https?:// (?:www\.)? (?:huggingface|hf)\.co / {_REPOSITORY}
    (?: / (?P<view>blob|resolve|raw|tree) / {_REVISION} (?: / (?P<path>.*) )? | /? )
    """,
    rf"hf:// (?: (?P<kind>datasets|spaces) / )? (?P<name> [\w.-]+/[\w.-]+ ) (?:@{_REVISION})? (?: / (?P<path>.*) )?",
)
_HUB_PATTERNS = [re.compile(form, re.VERBOSE | re.ASCII) for form in _HUB_FORMS]
_HUB_PAGES = ("docs", "blog", "papers", "learn", "collections", "settings", "tasks", "posts", "api", "organizations")


@dataclass(frozen=True)
class HubPath:
    """A file or a folder in a repository on Hugging Face. Its parts are quoted as in an address."""

    kind: str  # models, datasets or spaces
    name: str
    revision: str
    path: str
    is_folder: bool

    def address_of(self, path: str) -> str:
        """Where one of the repository's files is downloaded from."""
        repository = self.name if self.kind == "models" else f"{self.kind}/{self.name}"
        return f"https://{HUB}/{repository}/resolve/{self.revision}/{path}"

    @property
    def listing(self) -> str:
        """The address of the list of all files under the folder."""
        folder = f"https://{HUB}/api/{self.kind}/{self.name}/tree/{self.revision}/{self.path}"
        return f"{folder.rstrip('/')}?recursive=true"


def on_the_hub(url: str) -> HubPath | None:
    """What a link to Hugging Face leads to. None for its other pages, such as docs and people, and for other hosts."""
    plain = _without_query(url)
    forms = (pattern.fullmatch(plain) for pattern in _HUB_PATTERNS)
    found = next(filter(None, forms), None)
    if found is None or found["name"].partition("/")[0] in _HUB_PAGES:
        return None
    view, path = found.groupdict().get("view"), (found["path"] or "").rstrip("/")
    if not view and ("/" not in found["name"] or found["name"].startswith(("datasets/", "spaces/"))):
        return None
    is_folder = view == "tree" if view else not _has_a_suffix(path)
    revision = (found["revision"] or "main").replace("/", "%2F")
    return HubPath(found["kind"] or "models", found["name"], revision, path, is_folder or not path)


def in_a_bucket(url: str) -> str | None:
    """The HTTPS address, with no credentials, of what a link into a bucket leads to. None for any other link."""
    plain = _without_query(url)
    for pattern, address in _BUCKET_PATTERNS:
        if found := pattern.fullmatch(plain):
            version = [(key, value) for key, value in parse_qsl(urlsplit(url).query) if key in _VERSION_KEYS]
            return f"{found.expand(address)}?{urlencode(version)}".removesuffix("?")
    return None


def public_address(url: str) -> str | None:
    """Where the file behind a link to a model host is downloaded from. None for any other link."""
    if found := on_the_hub(url):
        return found.address_of(found.path)
    return in_a_bucket(url)


def is_a_folder(url: str) -> bool:
    """Whether a link leads to a repository, a bucket or a folder on a model host."""
    if found := on_the_hub(url):
        return found.is_folder
    address = in_a_bucket(url)
    return address is not None and not _has_a_suffix(urlsplit(address).path[1:].partition("/")[2])


def _has_a_suffix(path: str) -> bool:
    return re.search(r"\.\w{0,3}[A-Za-z]\w{0,11}$", path[-20:]) is not None


def _without_query(url: str) -> str:
    return url.partition("#")[0].partition("?")[0]
