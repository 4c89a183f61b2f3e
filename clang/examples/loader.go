// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Loads the firewall with cilium/ebpf and tries it on one packet. It attaches
// nothing. Loading needs root.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/btf"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: loader firewall.bpf.o [KERNEL-BTF]")
	}
	spec, err := ebpf.LoadCollectionSpec(os.Args[1])
	check(err)

	// Debian 12's cilium/ebpf cannot read the BTF of Linux 6.0 and later.
	var options ebpf.CollectionOptions
	if len(os.Args) > 2 {
		options.Programs.KernelTypes, err = btf.LoadSpec(os.Args[2])
		check(err)
	}
	firewall, err := ebpf.NewCollectionWithOptions(spec, options)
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
