// With Go 1.26.3: GOOS=linux GOARCH=amd64 GOAMD64=v1 go run main.go
package main

import (
	"fmt"
	"math"
	"os"
)

//go:noinline
func f(x0 float64) float64 {
	return math.Log(x0)
}

func main() {
	got := f(float64(5e-324))
	want := float64(-744.4400719213812)
	fmt.Println("got", got, "want", want)
	if !(math.Abs(float64(got/want-1)) <= 4*0x1p-53) {
		os.Exit(1)
	}
}
