import json
import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests

sys.path.append(str(Path(__file__).resolve().parents[2]))
from scripts.galaxy_test_data import write_inputs

_UNFINISHED = {"new", "waiting", "queued", "running"}


class Galaxy:
    """A user of the server, with one history."""

    def __init__(self, url, key):
        self.url, self.key = url, key
        name = f"user-{os.urandom(6).hex()}"
        user = self.post("users", username=name, email=f"{name}@example.org", password=key)
        self.key = self.post(f"users/{user['id']}/api_key")
        self.history = self.post("histories", name=name)["id"]

    def _request(self, method, path, **content):
        reply = requests.request(
            method,
            f"{self.url}/api/{path}",
            headers={"x-api-key": self.key},
            timeout=300,
            **content,
        )
        assert reply.ok, reply.text
        return reply

    def get(self, path):
        return self._request("GET", path).json()

    def post(self, path, /, **content):
        return self._request("POST", path, json=content).json()

    def upload(self, files, *, collection=False):
        """Upload files by name. Returns the collection, or else the first dataset."""
        elements = [{"src": "files", "name": name, "ext": "auto"} for name in files]
        target = {"destination": {"type": "hdas"}, "elements": elements}
        if collection:
            target |= {"destination": {"type": "hdca"}, "collection_type": "list", "name": "list"}
        with ExitStack() as stack:
            reply = self._request(
                "POST",
                "tools/fetch",
                data={"history_id": self.history, "targets": json.dumps([target])},
                files={
                    f"files_{number}|file_data": stack.enter_context(path.open("rb"))
                    for number, path in enumerate(files.values())
                },
            ).json()
        self.finish()
        if collection:
            return {"src": "hdca", "id": reply["output_collections"][0]["id"]}
        return {"src": "hda", "id": reply["outputs"][0]["id"]}

    def finish(self, invocation=None):
        """Wait for all jobs, and for the workflow that makes more of them. All must succeed."""
        for _ in range(1800):
            state = self.get(f"invocations/{invocation}")["state"] if invocation else "scheduled"
            jobs = self.get(f"jobs?history_id={self.history}")
            for job in jobs:
                assert job["state"] != "error", self.get(f"jobs/{job['id']}?full=true")
            assert state not in ("failed", "cancelled"), self.get(f"invocations/{invocation}")
            if state in ("scheduled", "completed") and not {j["state"] for j in jobs} & _UNFINISHED:
                return
            time.sleep(1)
        pytest.fail(f"the jobs do not end: {jobs}")

    def run_tool(self, step, inputs):
        """Returns the outputs' ids by name."""
        reply = self.post(
            "tools", history_id=self.history, tool_id=f"dataome_{step}", inputs=inputs
        )
        self.finish()
        return {o["output_name"]: o["id"] for o in reply["outputs"] + reply["output_collections"]}

    def run_workflow(self, path, inputs):
        """Import a workflow and run it. Returns the outputs' ids by label."""
        workflow = self.post("workflows", workflow={"yaml_content": path.read_text()})
        invocation = self.post(
            f"workflows/{workflow['id']}/invocations",
            history_id=self.history,
            inputs=inputs,
            inputs_by="name",
        )["id"]
        self.finish(invocation)
        done = self.get(f"invocations/{invocation}")
        return {
            label: o["id"] for label, o in (done["outputs"] | done["output_collections"]).items()
        }

    def elements(self, collection):
        found = self.get(f"dataset_collections/{collection}")["elements"]
        return {element["element_identifier"]: element["object"]["id"] for element in found}

    def download(self, dataset, path):
        path.write_bytes(self._request("GET", f"datasets/{dataset}/display?raw=true").content)
        return path


@pytest.fixture
def galaxy():
    if "DATAOME_GALAXY_URL" not in os.environ:
        give_up = pytest.fail if os.environ.get("DATAOME_REQUIRE_PROGRAMS") else pytest.skip
        give_up("needs the server of .ci/galaxy-start")
    return Galaxy(os.environ["DATAOME_GALAXY_URL"], os.environ["DATAOME_GALAXY_KEY"])


@pytest.fixture(scope="session")
def uploads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads")
    write_inputs(folder)
    return folder
