// Sorts the latency samples of a probe report and takes their quartiles.
// packet: 02000000000102000000000288b515f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec21173
// returns: 1038748243

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define MAX_SAMPLES 32

static void insertion_sort(__u16 *a, int n) {
  for (int i = 1; i < n; i++) {
    __u16 value = a[i];
    int j = i;
    while (j > 0 && a[j - 1] > value) {
      a[j] = a[j - 1];
      j--;
    }
    a[j] = value;
  }
}

SEC("xdp")
int median_latency(struct xdp_md *ctx) {
  __u8 *data = (__u8 *)(long)ctx->data;
  __u8 *end = (__u8 *)(long)ctx->data_end;
  __u8 *p = data + ETH_HLEN;
  if (p >= end)
    return 0;
  int n = *p++;
  if (n == 0 || n > MAX_SAMPLES || p + 2 * n > end)
    return 1;

  __u16 samples[MAX_SAMPLES];
  for (int i = 0; i < n; i++)
    samples[i] = p[2 * i] << 8 | p[2 * i + 1];
  insertion_sort(samples, n);

  __u32 median =
      n % 2 ? samples[n / 2] : (samples[n / 2 - 1] + samples[n / 2]) / 2;
  __u32 spread = samples[n * 3 / 4] - samples[n / 4];
  return (median << 15 ^ spread) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
