#!/bin/sh
cmp -s "$2" "$3"
