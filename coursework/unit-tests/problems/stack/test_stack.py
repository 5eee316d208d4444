import unittest

from stack import Stack


class TestStack(unittest.TestCase):
    def setUp(self) -> None:
        self.stack = Stack()

    def test_starts_empty(self) -> None:
        self.assertEqual(len(self.stack), 0)

    def test_peek_leaves_the_item(self) -> None:
        self.stack.push("kelp")
        self.assertEqual((self.stack.peek(), len(self.stack)), ("kelp", 1))

    def test_pop_gives_the_latest(self) -> None:
        for item in (1, 2, 3):
            self.stack.push(item)
        self.assertEqual([self.stack.pop() for _ in range(3)], [3, 2, 1])

    def test_pop_of_nothing_raises(self) -> None:
        with self.assertRaises(IndexError):
            self.stack.pop()
