"""A visitor without a browser. It speaks Streamlit's protocol, so thirty of them cost the machine almost nothing."""

import asyncio
import json
import time
from typing import Any, Self

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import FileURLsRequest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect


class Visitor:
    def __init__(self, url: str) -> None:
        self.url, self.http = url, requests.Session()
        self.http.trust_env = False
        self.http.headers["Connection"] = "close"  # Unlike a browser, it would not retry on an expired connection.
        self.page = self.query = self.session = self.script = ""
        self.ids: list[str] = []  # Of the widgets on the page.
        self.states: dict[str, WidgetState] = {}
        self.seen = b""  # All that the last run sent.
        self.errors: list[str] = []

    async def __aenter__(self) -> Self:
        await asyncio.to_thread(self.http.get, f"{self.url}/_stcore/health", timeout=60)
        cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())}
        address = f"ws{self.url.removeprefix('http')}/_stcore/stream"
        self.socket = await connect(address, additional_headers=cookies, max_size=None, proxy=None, compression=None)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()
        self.http.close()

    async def _receive(self) -> ForwardMsg:
        data = await asyncio.wait_for(self.socket.recv(decode=False), 300)
        self.seen += data
        return ForwardMsg.FromString(data)

    async def run(self, *triggers: WidgetState) -> float:
        """Rerun the page, and return the seconds until it has finished."""
        message, start, self.seen = BackMsg(), time.perf_counter(), b""
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, self.query
        message.rerun_script.page_script_hash = self.script
        message.rerun_script.widget_states.widgets.extend([*self.states.values(), *triggers])
        await self.socket.send(message.SerializeToString())
        self.ids = []
        while True:
            reply = await self._receive()
            kind = reply.WhichOneof("type")
            if kind == "script_finished" and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                self.states = {id_: state for id_, state in self.states.items() if id_ in self.ids}
                return time.perf_counter() - start
            if kind == "new_session":
                self.session = reply.new_session.initialize.session_id
            elif kind == "navigation":
                self.script = reply.navigation.page_script_hash
            elif kind == "page_info_changed":
                self.query = reply.page_info_changed.query_string
            elif kind == "delta" and (name := reply.delta.new_element.WhichOneof("type")):
                element = getattr(reply.delta.new_element, name)
                self.ids += [element.id] if getattr(element, "id", "") else []
                if name == "exception" or (name == "alert" and element.format == element.ERROR):
                    self.errors.append(f"{self.page}: {element}")

    async def open(self, page: str, query: str = "") -> float:
        self.page, self.query, self.script, self.states = page, query, "", {}
        return await self.run()

    def _widget(self, key: str, **value: Any) -> WidgetState:
        return WidgetState(id=next(id_ for id_ in self.ids if id_.endswith(f"-{key}")), **value)

    async def set(self, key: str, **value: Any) -> float:
        state = self._widget(key, **value)
        self.states[state.id] = state
        return await self.run()

    async def slide(self, key: str, value: float) -> float:
        return await self.set(key, double_array_value={"data": [value]})

    async def report(self, key: str, state: object) -> float:
        """As a custom component does."""
        return await self.set(key, json_value=json.dumps(state))

    async def click(self, key: str) -> float:
        return await self.run(self._widget(key, trigger_value=True))

    async def upload(self, key: str, name: str, content: bytes) -> float:
        """The seconds include sending the file, which replaces any that the uploader held."""
        start = time.perf_counter()
        ask = BackMsg(file_urls_request=FileURLsRequest(request_id=name, file_names=[name], session_id=self.session))
        await self.socket.send(ask.SerializeToString())
        while not (reply := await self._receive()).HasField("file_urls_response"):
            pass
        urls, token = reply.file_urls_response.file_urls[0], {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"] or ""}
        send = {"files": {name: (name, content)}, "headers": token, "timeout": 300}
        (await asyncio.to_thread(self.http.put, self.url + urls.upload_url, **send)).raise_for_status()  # type: ignore[arg-type]
        held = self.states.get(self._widget(key).id, WidgetState()).file_uploader_state_value.uploaded_file_info
        for old in held:
            await asyncio.to_thread(self.http.delete, self.url + old.file_urls.delete_url, headers=token, timeout=60)
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        await self.set(key, file_uploader_state_value={"uploaded_file_info": [file]})
        return time.perf_counter() - start
