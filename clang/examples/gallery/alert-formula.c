// Evaluates an alert's arithmetic formula over the current values of its gauges.
// packet: 02000000000102000000000288b5b60300003200000007000000030000002862202a2031303029202f202861202b206229202b2063202a202864202d203129000000000000000000000000000000
// returns: 19

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define GAUGES 4
#define DEPTH 12

struct alert {
  __u32 gauges[GAUGES];
  char formula[48];
};

struct machine {
  __u64 values[DEPTH];
  char operators[DEPTH];
  int value_count, operator_count;
};

static int precedence(char op) {
  return op == '*' || op == '/' ? 2 : op == '+' || op == '-' ? 1 : 0;
}

// Applies the pending operators that bind at least this tightly.
static bool reduce(struct machine *m, int level) {
  while (m->operator_count > 0 &&
         precedence(m->operators[m->operator_count - 1]) >= level) {
    if (m->value_count < 2)
      return false;
    __u64 right = m->values[--m->value_count],
          *left = &m->values[m->value_count - 1];
    switch (m->operators[--m->operator_count]) {
    case '+':
      *left += right;
      break;
    case '-':
      *left -= right;
      break;
    case '*':
      *left *= right;
      break;
    default:
      *left = right ? *left / right : 0;
    }
  }
  return true;
}

SEC("tc")
int alert_formula(struct __sk_buff *skb) {
  struct alert a;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &a, sizeof(a)))
    return 0;
  a.formula[sizeof(a.formula) - 1] = 0;
  struct machine m = {};
  for (const char *p = a.formula; *p;) {
    char c = *p++;
    if (c == '(' || precedence(c)) {
      if ((c != '(' && !reduce(&m, precedence(c))) || m.operator_count == DEPTH)
        return 1;
      m.operators[m.operator_count++] = c;
    } else if (c == ')') {
      if (!reduce(&m, 1) || m.operator_count == 0)
        return 1;
      m.operator_count--;
    } else if (c != ' ') {
      __u64 value;
      if (c >= 'a' && c < 'a' + GAUGES)
        value = a.gauges[c - 'a'];
      else if (c >= '0' && c <= '9')
        for (value = c - '0'; *p >= '0' && *p <= '9'; p++)
          value = value * 10 + (*p - '0');
      else
        return 1;
      if (m.value_count == DEPTH)
        return 1;
      m.values[m.value_count++] = value;
    }
  }
  if (!reduce(&m, 1) || m.operator_count || m.value_count != 1)
    return 1;
  return m.values[0] & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
