"""The tour's step, above whichever page it links to."""

import streamlit as st

from knn_ui import links, text
from knn_ui.tour import steps
from knn_ui.tour.steps import Step


def link(step: Step, number: int, label: str, icon: str | None = None, answered: bool = False) -> None:
    query = step.settings(answered) | {"tour": str(number)} | ({"answer": "1"} if answered else {})
    st.page_link(step.script, label=label, icon=icon, query_params=query)


def show(page: str) -> None:
    if "tour" not in links.current():
        return
    from knn_ui.tour.figures import fill

    tour = steps.read()
    here = [number for number, step in enumerate(tour, 1) if step.page == page]
    if not (number := links.read("tour", 0, links.among(here))):
        return
    step, answered = tour[number - 1], links.read("answer", 0, links.among([0, 1]))
    with st.container(border=True, key="tour", gap="xsmall"):
        st.markdown(
            f":primary-badge[Step {number} of {len(tour)}] **{text.plain(step.title)}.** {fill(step, step.text)}"
        )
        st.markdown(f":material/help: **{fill(step, step.question)}**")
        if answered:
            st.success(fill(step, step.answer), icon=":material/lightbulb:")
        with st.container(horizontal=True, vertical_alignment="center"):
            if not answered:
                link(step, number, "**:primary[Guess, then show the answer]**", ":material/visibility:", answered=True)
            if number > 1:
                link(tour[number - 2], number - 1, "Back", ":material/arrow_back:")
            if number < len(tour):
                link(tour[number], number + 1, "**:primary[Next]**" if answered else "Next", ":material/arrow_forward:")
            else:
                st.page_link("pages/your_data.py", label="Now try your own data", icon=":material/upload_file:")
            st.button("Leave the tour", type="tertiary", on_click=links.update, args=(dict.fromkeys(links.FLEETING),))
