import unittest

from stack import is_balanced


class TestBrackets(unittest.TestCase):
    def test_nested(self) -> None:
        self.assertIs(is_balanced("{a[b](c)}"), True)

    def test_crossed(self) -> None:
        self.assertIs(is_balanced("([)]"), False)

    def test_left_open(self) -> None:
        self.assertIs(is_balanced("(()"), False)

    def test_closed_first(self) -> None:
        self.assertIs(is_balanced(")("), False)
