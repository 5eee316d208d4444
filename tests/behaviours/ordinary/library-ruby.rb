# expect: AC
%w[etc fileutils json set tempfile timeout tmpdir].each { |name| require name }
def depth(n) = n.zero? ? 0 : 1 + depth(n - 1)
File.write("a", "ok")
Dir.mktmpdir { |folder| FileUtils.cp("a", folder, preserve: true) }
Tempfile.create { |file| file.flock(File::LOCK_EX) }
FileUtils.touch("a")
Process.wait(fork { exit!(0) })
Etc.getpwuid(Process.uid)
words = Array.new(3) { Thread.new { Timeout.timeout(10) { `cat a` } } }.map(&:value)
puts words.first if depth(100_000) == 100_000
