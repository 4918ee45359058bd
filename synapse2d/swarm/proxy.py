"""Selects the system's proxy for a URL.

httpx can read the environment itself, but it raises on `no_proxy` entries such as `[::1]` and `fc00::/7`.
"""

from urllib.parse import urlsplit
lazy from urllib.request import getproxies, proxy_bypass


def get_proxy_url(url: str) -> str | None:
    """Return the proxy for `url`, or None for a direct connection."""
    parts = urlsplit(url)
    proxies = getproxies()
    proxy_url = proxies.get(parts.scheme) or proxies.get("all")
    _, _, host_and_port = parts.netloc.rpartition("@")
    if not proxy_url or proxy_bypass(host_and_port) or proxy_bypass(f"{parts.hostname}:{parts.port or 0}"):
        return None
    return proxy_url if "://" in proxy_url else f"http://{proxy_url}"
