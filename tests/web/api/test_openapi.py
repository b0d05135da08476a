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


def test_an_error_is_described_as_it_is_sent(api):
    described = api.client.get("/openapi.json").json()
    replies = described["paths"]["/api/sessions"]["post"]["responses"]
    assert set(replies) == {"201", "4XX"}
    name = replies["4XX"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
    assert described["components"]["schemas"][name]["properties"]["detail"]["type"] == "string"
    assert isinstance(api.post().json()["detail"], str)
