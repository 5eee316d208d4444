# expect: MLE
# manifest: memory_limit = 128
kept = []
400.times { kept << "x" * (1 << 20) }
puts "ok"
