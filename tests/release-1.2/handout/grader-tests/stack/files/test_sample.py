import unittest

from stack import top


class Top(unittest.TestCase):
    def test_one(self) -> None:
        self.assertEqual(top([4]), 4)
