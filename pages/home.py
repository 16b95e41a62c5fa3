"""What kNN is, where to go, and which data is here."""

import streamlit as st

from knn_core.downloads import DOWNLOADS
from knn_ui import fetching, frame, home, text
from knn_ui.tour import banner, steps

CARDS = {
    "movies": (":material/movie:", "Movies", "Fights and kisses: two numbers, so you can check every step by hand."),
    "dating": (":material/favorite:", "Dating", "Three features on very different scales, and why that matters."),
    "digits": (":material/draw:", "Digits", "Draw a digit, and see the real handwriting that it resembles."),
    "pets": (":material/pets:", "Pets", "Upload a photo. Cat or dog? It all depends on how you describe it."),
    "playground": (
        ":material/scatter_plot:",
        "Playground",
        "Add and drag points, and watch the boundary bend as k moves.",
    ),
    "your_data": (
        ":material/upload_file:",
        "Your data",
        "Bring a table or labelled pictures, and get an explained model.",
    ),
}

words, picture = st.columns([3, 2], gap="large", vertical_alignment="center")
with words:
    frame.title("kNN Lab")
    st.subheader("See k-nearest neighbours work", anchor=False)
    st.markdown(
        "To label something new, find the **k** labelled examples most like it. "
        "Those **nearest neighbours** vote, and the majority gives the answer. "
        "There is nothing else inside, so every answer here comes with the neighbours that gave it."
    )
    with st.container(border=True, width="content"), text.errors_shown():
        tour = steps.read()
        banner.link(tour[0], 1, f"**:primary[Take the tour]** · {len(tour)} steps", ":material/school:")
picture.html(home.picture())

boxes = [*st.columns(3, border=True), *st.columns(3, border=True)]
for column, (page, (icon, title, pitch)) in zip(boxes, CARDS.items(), strict=True):
    column.page_link(f"pages/{page}.py", label=f"**{title}**", icon=icon)
    column.markdown(pitch)

st.header("Data", anchor=False)
st.markdown("Every page works offline on embedded data. The network is used only when you ask for a download.")
for name, download in DOWNLOADS.items():
    about, action = st.columns([3, 2], vertical_alignment="center")
    about.markdown(f"**{download.title}**" + ("" if download.done else f"  \nEmbedded instead: {download.without}."))
    with action:
        if download.done:
            st.badge("Downloaded", icon=":material/check:", color="green")
        fetching.button(name, "Download")
