// expect: AC
package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"syscall"
	"time"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	file, err := os.CreateTemp("", "a")
	must(err)
	must(os.WriteFile(file.Name(), []byte("ok!"), 0o600))
	must(os.Chmod(file.Name(), 0o640))
	must(os.Chtimes(file.Name(), time.Now(), time.Now()))
	must(os.Truncate(file.Name(), 2))
	must(syscall.Flock(int(file.Fd()), syscall.LOCK_EX))
	_, err = user.Current()
	must(err)
	_, err = time.LoadLocation("Europe/Lisbon")
	must(err)
	word, err := exec.Command("cat", file.Name()).Output()
	must(err)
	fmt.Println(string(word))
}
