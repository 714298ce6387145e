"""`make demo`: check one answer against its source, claim by claim."""

from syntaxbert import Verifier

SOURCE = """Northfield Museum opens at 10 am from Tuesday to Sunday. Adult tickets cost $18, and
children pay $6. The museum bought the Hale collection from the city in 2021. The director said
that a new wing may open next spring."""
ANSWER = """Sure! Here is what I found:

- Adult tickets cost $18 [1].
- The museum opens at 9 am.
- The Hale collection was bought by the museum in 2021.
- A new wing will open next spring.

Let me know if you need more."""


def main() -> None:
    """Print each claim's verdict, and its reasons."""
    verifier = Verifier("cross-encoder/nli-deberta-v3-xsmall")
    for claim in verifier(SOURCE, ANSWER)["claims"]:
        print(f"{claim['label']:15}{claim['score']:.2f}  {claim['text']}", *claim["reasons"])


if __name__ == "__main__":
    main()
