// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Loads the firewall with cilium/ebpf and tries it on one packet. It attaches
// nothing. Loading needs root.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/cilium/ebpf"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: loader firewall.bpf.o")
	}
	firewall, err := ebpf.LoadCollection(os.Args[1])
	check(err)
	defer firewall.Close()

	// Ethernet, IPv4 and TCP headers, for port 23.
	const tcp = 6
	packet := [54]byte{12: 8, 14: 0x45, 23: tcp, 37: 23}
	verdict, _, err := firewall.Programs["firewall"].Test(packet[:])
	check(err)

	var bytes uint64
	check(firewall.Maps["bytes_by_protocol"].Lookup(uint32(tcp), &bytes))
	fmt.Printf("verdict %d after %d bytes of TCP\n", verdict, bytes)
}
