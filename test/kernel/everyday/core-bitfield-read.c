// Reads a relocatable bit-field that lies in the second byte of a run of
// bit-fields.
// RUN: %bpf-cc -mcpu=v3 %s | kernel-run --returns 103

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

struct tcp_info {
  __u8 tcpi_state, tcpi_ca_state, tcpi_retransmits, tcpi_probes, tcpi_backoff,
      tcpi_options;
  __u8 tcpi_snd_wscale : 4, tcpi_rcv_wscale : 4;
  __u8 tcpi_delivery_rate_app_limited : 1, tcpi_fastopen_client_fail : 2;
  __u32 tcpi_rto;
} __attribute__((preserve_access_index));

SEC("xdp")
int prog(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data, *end = (__u8 *)(long)ctx->data_end;
  if (data + 16 > end)
    return 0;
  struct tcp_info *info = (void *)data;
  return 100 + info->tcpi_fastopen_client_fail;
}

char LICENSE[] SEC("license") = "GPL";
