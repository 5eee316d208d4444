import unittest

from stack import top


class Top(unittest.TestCase):
    def test_many(self) -> None:
        self.assertEqual(top([4, 7]), 7)

    def test_empty(self) -> None:
        self.assertIsNone(top([]))
