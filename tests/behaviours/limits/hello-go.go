// expect: AC
package main

import "fmt"

func main() { fmt.Println("ok") }
