// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Loads the firewall with cilium/ebpf and tries it on two packets. It attaches
// nothing. Loading needs root.
package main

//go:generate go tool bpf2go -cc bpf-clang -no-strip firewall bpf/firewall.bpf.c -- -Wall

import (
	"fmt"
	"log"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/rlimit"
)

const port = 53

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// datagram returns Ethernet, IPv4 and UDP headers, and then the payload.
func datagram(payload string) []byte {
	const udp, headers = 17, 42
	packet := [64]byte{12: 8, 14: 0x45, 23: udp, 37: port}
	copy(packet[headers:], payload)
	return packet[:]
}

func main() {
	check(rlimit.RemoveMemlock())
	const blocked = "spam"
	spec, err := loadFirewall()
	check(err)
	var settings firewallVariableSpecs
	check(spec.Assign(&settings))
	check(settings.PrefixLength.Set(uint32(len(blocked))))

	var objects firewallObjects
	check(spec.LoadAndAssign(&objects, nil))
	defer objects.Close()
	var prefix [16]byte
	copy(prefix[:], blocked)
	check(objects.Prefix.Set(prefix))

	for _, payload := range []string{"spam and eggs", "spinach"} {
		verdict, err := objects.Firewall.Run(&ebpf.RunOptions{Data: datagram(payload)})
		check(err)
		fmt.Printf("%s: verdict %d\n", payload, verdict)
	}
	var totals firewallTotals
	check(objects.DroppedByPort.Lookup(uint16(port), &totals))
	fmt.Printf("dropped for port %d: %d packet, %d bytes\n", port, totals.Packets, totals.Bytes)
}
