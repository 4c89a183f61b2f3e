// Reads an ssh command line the way getopt does and reports the port forwardings that it asks for.
// packet: 02000000000102000000000288b5737368002d664e4c00383038303a64622e696e7465726e616c3a35343332002d7032323232002d69006b6579002d525b3a3a5d3a393030303a6c6f63616c686f73743a3232002d76440031303830006a756d702e6578616d706c6500
// returns: 23615

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

struct tunnel {
  __u16 listen_port, target_port;
  char direction;
  char exposed;
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} tunnels SEC(".maps");

static bool takes_value(char option) {
  for (const char *p = "BbcDEeFIiJLlmOoPpQRSWw"; *p; p++)
    if (*p == option)
      return true;
  return false;
}

// Reads [address:]port:host:port, or [address:]port for -D.
static int report(char direction, const char *text, int size) {
  int numbers[4] = {}, fields = 0;
  bool bracketed = false;
  for (int i = 0; i < size; i++) {
    char c = text[i];
    if (c == '[' || c == ']')
      bracketed = c == '[';
    if (c == ':' && !bracketed) {
      if (++fields == 4)
        return 0;
    } else if (c < '0' || c > '9' || numbers[fields] > 6553) {
      numbers[fields] = -1;
    } else if (numbers[fields] >= 0) {
      numbers[fields] = numbers[fields] * 10 + c - '0';
    }
  }
  int listen = direction == 'D' ? fields : fields - 2;
  if (listen < 0 || numbers[listen] <= 0 || numbers[listen] > 65535)
    return 0;
  struct tunnel tunnel = {numbers[listen], 0, direction, listen > 0};
  if (direction != 'D' && numbers[fields] > 0)
    tunnel.target_port = numbers[fields];
  bpf_ringbuf_output(&tunnels, &tunnel, sizeof(tunnel), 0);
  return tunnel.listen_port + tunnel.target_port + tunnel.exposed;
}

SEC("xdp")
int ssh_tunnels(struct xdp_md *ctx) {
  const char *args = (const char *)(long)ctx->data + ETH_HLEN;
  int size = (const char *)(long)ctx->data_end - args;
  int sum = 0, stop;
  char waiting = 0;

  for (int at = 0; at < size; at = stop + 1) {
    for (stop = at; stop < size && args[stop]; stop++)
      ;
    if (!at) {
      if (stop < 3 || args[stop - 3] != 's' || args[stop - 2] != 's' ||
          args[stop - 1] != 'h')
        return 0;
      continue;
    }
    if (!waiting) {
      if (stop - at < 2 || args[at] != '-' || args[at + 1] == '-')
        break;
      for (at++; at < stop && !waiting; at++)
        if (takes_value(args[at]))
          waiting = args[at];
      if (at == stop)
        continue;
    }
    if (waiting == 'L' || waiting == 'R' || waiting == 'D')
      sum += report(waiting, args + at, stop - at);
    waiting = 0;
  }
  return sum;
}

char LICENSE[] SEC("license") = "GPL";
