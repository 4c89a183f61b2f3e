// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Loads the firewall through its skeleton and tries it on one packet. It
// attaches nothing. Loading needs root.

#include "firewall.skel.h"
#include <bpf/bpf.h>
#include <stdio.h>

int main(void) {
  // Ethernet, IPv4 and TCP headers, for port 80.
  const unsigned char packet[54] = {[12] = 8, [14] = 0x45, [23] = 6, [37] = 80};
  LIBBPF_OPTS(bpf_test_run_opts, run, .data_in = packet,
              .data_size_in = sizeof packet);

  struct firewall *skeleton = firewall__open_and_load();
  if (!skeleton) {
    perror("loading the firewall");
    return 1;
  }
  skeleton->data->blocked_port = 80;
  int error =
      bpf_prog_test_run_opts(bpf_program__fd(skeleton->progs.firewall), &run);
  if (error)
    perror("running the firewall");
  else
    printf("verdict %u after %llu bytes of TCP\n", run.retval,
           skeleton->bss->tcp_bytes);
  firewall__destroy(skeleton);
  return error != 0;
}
