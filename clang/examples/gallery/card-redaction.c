// Blanks out the digit runs in a payload that pass the Luhn check.
// packet: 02000000000102000000000288b56f7264657220313233343536373839303132332070616964207769746820343131313131313131313131313131312c20726566203737
// returns: 1786970723

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

static bool luhn(const char *digits, int len) {
  int sum = 0;
  for (int i = 0; i < len; i++) {
    int d = digits[len - 1 - i] - '0';
    if (i % 2)
      d = d > 4 ? d * 2 - 9 : d * 2;
    sum += d;
  }
  return sum % 10 == 0;
}

SEC("tc")
int card_redaction(struct __sk_buff *skb) {
  char *text = (char *)(long)skb->data + ETH_HLEN;
  char *end = (char *)(long)skb->data_end;

  __u32 found = 0;
  for (char *p = text; p < end; p++) {
    char *start = p;
    while (p < end && *p >= '0' && *p <= '9')
      p++;
    int len = p - start;
    if (len >= 13 && len <= 19 && luhn(start, len)) {
      // The last four digits identify the card to its owner.
      for (char *q = start; q < p - 4; q++)
        *q = '*';
      found++;
    }
  }

  __u32 hash = found;
  for (char *p = text; p < end; p++)
    hash = hash * 31 + *p;
  return hash & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
