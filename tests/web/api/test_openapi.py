"""`/openapi.json` describes the replies as well as the requests."""


def test_every_json_reply_has_a_named_schema(new_browser):
    paths = new_browser().get("/openapi.json").json()["paths"]
    schemas = {
        (method, path): reply["content"]["application/json"]["schema"]
        for path, calls in paths.items()
        for method, call in calls.items()
        for status, reply in call["responses"].items()
        if status < "300" and "content" in reply
    }
    assert ("get", "/api/sessions/{session_id}") in schemas
    assert [call for call, schema in schemas.items() if "$ref" not in schema] == []
