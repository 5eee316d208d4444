<?php
// expect: MLE
// manifest: memory_limit = 128
for ($i = 0; $i < 400; $i++) $kept[] = str_repeat("x", 1 << 20);
echo "ok\n";
