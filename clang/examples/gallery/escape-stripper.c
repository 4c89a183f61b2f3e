// Removes terminal escape sequences from a log line and takes its severity from the colour it was printed in.
// packet: 02000000000102000000000288b51b5d303b6275696c64071b5b324b1b5b313b33316d4552524f521b5b306d206c696e6b206661696c65643a201b5b33383b353b33336d6c69626e65742e611b5b6d206973096d697373696e670d0a
// returns: 206038

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define ESC 0x1b
#define MAX_TEXT 200

enum state { TEXT, ESCAPED, CONTROL, COMMAND };
enum severity { INFO, WARNING, ERROR };

struct event {
  __u16 severity;
  __u16 length;
  char text[MAX_TEXT];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} events SEC(".maps");

static enum severity colour_severity(const __u16 *parameters, int count) {
  enum severity severity = INFO;
  for (int i = 0; i < count; i++) {
    if (parameters[i] == 38 || parameters[i] == 48)
      i += i + 1 < count && parameters[i + 1] == 5 ? 2 : 4;
    else if (parameters[i] == 31 || parameters[i] == 91)
      severity = ERROR;
    else if (parameters[i] == 33 || parameters[i] == 93)
      severity = WARNING;
  }
  return severity;
}

SEC("tc")
int escape_stripper(struct __sk_buff *ctx) {
  const __u8 *p = (const __u8 *)(long)ctx->data + ETH_HLEN;
  const __u8 *end = (const __u8 *)(long)ctx->data_end;
  struct event *event = bpf_ringbuf_reserve(&events, sizeof(*event), 0);
  if (!event)
    return 0;
  enum state state = TEXT;
  enum severity worst = INFO;
  __u16 parameters[8];
  int count = 0, length = 0, sequences = 0;

  for (; p < end && *p != '\n' && length < MAX_TEXT; p++) {
    if (*p == ESC) {
      state = ESCAPED;
      sequences++;
      continue;
    }
    switch (state) {
    case TEXT:
      if (*p == '\b' && length)
        length--;
      else if (*p >= ' ' || *p == '\t')
        event->text[length++] = *p;
      break;
    case ESCAPED:
      state = *p == '[' ? CONTROL : *p == ']' ? COMMAND : TEXT;
      parameters[0] = 0;
      count = 1;
      break;
    case CONTROL:
      if (*p >= '0' && *p <= '9') {
        parameters[count - 1] = parameters[count - 1] * 10 + *p - '0';
      } else if (*p == ';' && count < 8) {
        parameters[count++] = 0;
      } else if (*p >= '@') {
        enum severity severity =
            *p == 'm' ? colour_severity(parameters, count) : INFO;
        if (severity > worst)
          worst = severity;
        state = TEXT;
      }
      break;
    case COMMAND:
      if (*p == '\a')
        state = TEXT;
      break;
    }
  }
  if (!length) {
    bpf_ringbuf_discard(event, 0);
    return 1;
  }
  event->severity = worst;
  event->length = length;
  bpf_ringbuf_submit(event, 0);
  return worst * 100000 + sequences * 1000 + length;
}

char LICENSE[] SEC("license") = "GPL";
