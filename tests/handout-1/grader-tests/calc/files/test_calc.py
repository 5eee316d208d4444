import unittest

from calc import double


class Double(unittest.TestCase):
    def test_0(self):
        self.assertEqual(double(0), 0)

    def test_1(self):
        self.assertEqual(double(1), 2)
