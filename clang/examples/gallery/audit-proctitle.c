// Decodes the command line in an audit record, quoted or in hex, and reports it with the serial number of the event.
// packet: 02000000000102000000000288b5747970653d50524f435449544c45206d73673d617564697428313733353638393630302e3132333a34383231293a2070726f637469746c653d3734363137323030324436333741363630303246373436443730324636463735373432453734363737413030324636353734363332463733373336380a
// returns: 482104030

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_TITLE 128

struct event {
  __u64 serial;
  __u32 arguments;
  __u32 length;
  char title[MAX_TITLE];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

// Returns the index after the word, or -1.
static int search(const char *text, int size, int from, const char *word,
                  int length) {
  for (int i = from; i + length <= size; i++) {
    int j;
    for (j = 0; j < length; j++)
      if (text[i + j] != word[j])
        break;
    if (j == length)
      return i + length;
  }
  return -1;
}

static int nibble(char c) {
  if (c >= '0' && c <= '9')
    return c - '0';
  if (c >= 'A' && c <= 'F')
    return c - 'A' + 10;
  return -1;
}

SEC("xdp")
int audit_proctitle(struct xdp_md *ctx) {
  const char *record = (const char *)(long)ctx->data + ETH_HLEN;
  int size = (const char *)(long)ctx->data_end - record;
  struct event event = {.arguments = 1};

  int at = search(record, size, 0, "audit(", 6);
  if (at < 0 || (at = search(record, size, at, ":", 1)) < 0)
    return 0;
  for (; at < size && record[at] != ')'; at++) {
    if (record[at] < '0' || record[at] > '9')
      return 1;
    event.serial = event.serial * 10 + (record[at] - '0');
  }
  at = search(record, size, at, " proctitle=", 11);
  if (at < 0 || at == size)
    return 0;

  if (record[at] == '"') {
    while (++at < size && record[at] != '"' && event.length < MAX_TITLE)
      event.title[event.length++] = record[at];
  } else {
    for (; at + 1 < size && event.length < MAX_TITLE; at += 2) {
      int high = nibble(record[at]), low = nibble(record[at + 1]);
      if (high < 0 || low < 0)
        break;
      __u8 c = high << 4 | low;
      event.arguments += !c;
      event.title[event.length++] = !c ? ' ' : c < ' ' ? '?' : c;
    }
  }
  while (event.length && event.title[event.length - 1] == ' ')
    event.length--;
  bpf_ringbuf_output(&events, &event,
                     offsetof(struct event, title) + event.length, 0);
  return event.serial % 10000 * 100000 + event.arguments * 1000 + event.length;
}

char LICENSE[] SEC("license") = "GPL";
