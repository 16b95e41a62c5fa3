"""The Share button: a link to the present view, and its QR code."""

from urllib.parse import urlencode, urlsplit

import streamlit as st

from knn_ui import links, room

_FIELD = '<div class="knn-link"><input readonly aria-label="Link to this view">\n<button>Copy</button></div>'
# execCommand, because browsers keep the newer clipboard from plain HTTP, which is what a room uses.
_COPY = """
export default function ({ data, parentElement }) {
  const [field, button] = parentElement.querySelector(".knn-link").children
  field.value = data
  button.textContent = "Copy"
  button.onclick = () => {
    field.select()
    if (document.execCommand("copy")) button.textContent = "Copied"
  }
}
"""


def address(seen: str, query: dict[str, str], host: str, port: int) -> str:
    """The link to a page that this browser has at `seen`. An address that others can open replaces localhost."""
    parts = urlsplit(seen)
    if room.is_local(parts.hostname or "") and (reachable := room.addresses(host)):
        parts = urlsplit(room.url(reachable[0], port) + parts.path)
    return parts._replace(query=urlencode(query)).geturl()


def button() -> None:
    with (box := st.popover("Share", icon=":material/share:", key="share", on_change="rerun")):
        if box.open:
            _contents()


def _contents() -> None:
    import segno

    host, port = st.get_option("server.address") or "0.0.0.0", st.get_option("server.port")
    link = address(st.context.url or "", links.current(), host, port)
    field = st.components.v2.component("knn_link", html=_FIELD, js=_COPY, isolate_styles=False)
    field(data=link, width=320)
    try:
        code = segno.make_qr(link).png_data_uri(scale=8)
        st.html(f'<img class="knn-crisp" width="320" style="max-width:100%" alt="QR code of the link" src="{code}">')
    except segno.DataOverflowError:
        st.caption("This link is too long for a QR code.", width=320)
    note = "The link holds settings and hand-placed points, never uploads or drawings."
    if room.is_local(urlsplit(link).hostname or ""):
        note += " It opens only on this computer. To let the room in, start with `knn-lab --host 0.0.0.0`."
    st.caption(note, width=320)
