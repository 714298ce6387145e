"""Serve a model over HTTP: `python examples/server.py MODEL [PORT]`. It needs fastapi and uvicorn.

curl 127.0.0.1:8000/predict --json '{"pairs": [["No grey owl slept.", "No owl slept."]]}'
"""

import sys

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

import syntaxbert


class Query(BaseModel, extra="forbid"):
    """A request's body. Each pair is a premise and a hypothesis."""

    pairs: list[tuple[str, str]] = Field(max_length=256)
    explain: bool = False


def make_app(model: str) -> FastAPI:
    """Load a graft, an export or a stock classifier once, for all requests."""
    nli, app = syntaxbert.CrossEncoder(model).pipeline, FastAPI()
    nli("An owl slept.", "An owl slept.")  # Loads the parser before the first request.

    @app.post("/predict")
    def predict(query: Query) -> list[dict[str, object]]:  # FastAPI runs each call in a thread.
        return nli(query.pairs, explain=query.explain)

    @app.exception_handler(syntaxbert.InputError)
    def refuse_text(request: Request, error: Exception) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, status_code=400)

    @app.exception_handler(RequestValidationError)
    def refuse_shape(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]  # The default reply repeats the input, which may not be JSON.
        return JSONResponse({"detail": f"{first['loc']!a}: {first['msg']}"}, status_code=422)

    return app


if __name__ == "__main__":
    uvicorn.run(make_app(sys.argv[1]), port=int(sys.argv[2]) if sys.argv[2:] else 8000)
