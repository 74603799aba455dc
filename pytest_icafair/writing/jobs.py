"""The program that a ``Worker`` starts."""

from .worker import serve

if __name__ == "__main__":
    serve()
