<?php
// expect: AC
function depth($n) { return $n ? 1 + depth($n - 1) : 0; }
file_put_contents("a", "ok", LOCK_EX);
$large = str_repeat("x", 150 << 20);
echo $undefined;
$copy = tempnam(sys_get_temp_dir(), "b");
if (copy("a", $copy) && chmod($copy, 0600) && touch($copy, 5) && tmpfile() && ctype_digit("7") && depth(100000)) {
    echo shell_exec("cat $copy"), "\n";
}
