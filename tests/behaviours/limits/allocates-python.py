# expect: MLE
# manifest: memory_limit = 64
kept = [bytes([i % 256]) * 1_000_000 for i in range(1000)]
