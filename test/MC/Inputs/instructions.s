	w1 += 305419896
	w10 += w3
	r0 = addr_space_cast(r9, 1, 258)
	r4 += -2
	r7 += r2
	w11 &= 2147483647
	w5 &= w8
	r6 &= 0
	r1 &= r10
	w3 s>>= -2147483648
	w0 s>>= w9
	r4 s>>= 63
	r7 s>>= r2
	r11 = be16 r11
	r5 = be32 r5
	r8 = be64 r8
	r6 = bswap16 r6
	r1 = bswap32 r1
	r10 = bswap64 r10
	call 305419896
	callx r0
	w0 = cmpxchg32_32(r4 + 4660, w0, w9)
	r0 = cmpxchg_64(r2 - 8, r0, r7)
	w11 /= -2
	w5 /= w8
	r6 /= 2147483647
	r1 /= r10
	exit
	w0 = atomic_fetch_add((u32 *)(r9 + 32767), w0)
	r4 = atomic_fetch_add((u64 *)(r7 + 0), r4)
	w2 = atomic_fetch_and((u32 *)(r11 - 32768), w2)
	r5 = atomic_fetch_and((u64 *)(r8 + 4660), r5)
	w6 = atomic_fetch_or((u32 *)(r1 - 8), w6)
	r10 = atomic_fetch_or((u64 *)(r3 + 32767), r10)
	w0 = atomic_fetch_xor((u32 *)(r9 + 0), w0)
	r4 = atomic_fetch_xor((u64 *)(r7 - 32768), r4)
	goto +4660
	gotol -4660
	gotox r5
	if w8 == 0 goto -1
	if w6 == w1 goto +32767
	if r10 == -2147483648 goto +0
	if r3 == r0 goto -32768
	if w9 >= 63 goto +4660
	if w4 >= w7 goto -1
	if r2 >= 305419896 goto +32767
	if r11 >= r5 goto +0
	if w8 > -2 goto -32768
	if w6 > w1 goto +4660
	if r10 > 2147483647 goto -1
	if r3 > r0 goto +32767
	if w9 <= 0 goto +0
	if w4 <= w7 goto -32768
	if r2 <= -2147483648 goto +4660
	if r11 <= r5 goto -1
	if w8 < 63 goto +32767
	if w6 < w1 goto +0
	if r10 < 305419896 goto -32768
	if r3 < r0 goto +4660
	if w9 != -2 goto -1
	if w4 != w7 goto +32767
	if r2 != 2147483647 goto +0
	if r11 != r5 goto -32768
	if w8 & 0 goto +4660
	if w6 & w1 goto -1
	if r10 & -2147483648 goto +32767
	if r3 & r0 goto +0
	if w9 s>= 63 goto -32768
	if w4 s>= w7 goto +4660
	if r2 s>= 305419896 goto -1
	if r11 s>= r5 goto +32767
	if w8 s> -2 goto +0
	if w6 s> w1 goto -32768
	if r10 s> 2147483647 goto +4660
	if r3 s> r0 goto -1
	if w9 s<= 0 goto +32767
	if w4 s<= w7 goto +0
	if r2 s<= -2147483648 goto -32768
	if r11 s<= r5 goto +4660
	if w8 s< 63 goto -1
	if w6 s< w1 goto +32767
	if r10 s< 305419896 goto +0
	if r3 s< r0 goto -32768
	w9 = *(u16 *)(r4 + 4660)
	w7 = *(u32 *)(r2 - 8)
	r11 = *(u64 *)(r5 + 32767)
	w8 = *(u8 *)(r6 + 0)
	r1 = *(s16 *)(r10 - 32768)
	r3 = *(s32 *)(r0 + 4660)
	r9 = *(s8 *)(r4 - 8)
	r0 = *(u16 *)skb[-2]
	r0 = *(u32 *)skb[2147483647]
	r0 = *(u8 *)skb[0]
	r0 = *(u16 *)skb[r5]
	r0 = *(u32 *)skb[r8]
	r0 = *(u8 *)skb[r6]
	r1 = 81985529216486895 ll
	ld_pseudo	r10, 2, 305419896
	r3 = le16 r3
	r0 = le32 r0
	r9 = le64 r9
	w4 = load_acquire((u16 *)(r7 + 32767))
	w2 = load_acquire((u32 *)(r11 + 0))
	r5 = load_acquire((u64 *)(r8 - 32768))
	w6 = load_acquire((u8 *)(r1 + 4660))
	lock *(u32 *)(r3 - 8) += w10
	lock *(u64 *)(r9 + 32767) += r0
	lock *(u32 *)(r7 + 0) &= w4
	lock *(u64 *)(r11 - 32768) &= r2
	lock *(u32 *)(r8 + 4660) |= w5
	lock *(u64 *)(r1 - 8) |= r6
	lock *(u32 *)(r3 + 32767) ^= w10
	lock *(u64 *)(r9 + 0) ^= r0
	w4 <<= -2147483648
	w7 <<= w2
	r11 <<= 63
	r5 <<= r8
	may_goto +4660
	w1 %= 305419896
	w10 %= w3
	r0 %= -2
	r9 %= r4
	w7 = 2147483647
	w2 = w11
	w5 = (s16)w8
	w6 = (s8)w1
	r10 = (s16)r3
	r0 = (s32)r9
	r4 = (s8)r7
	r2 = 0
	r11 = r5
	w8 *= -2147483648
	w6 *= w1
	r10 *= 63
	r3 *= r0
	r9 = -r9
	w4 = -w4
	w7 |= 305419896
	w2 |= w11
	r5 |= -2
	r8 |= r6
	w1 >>= 2147483647
	w10 >>= w3
	r0 >>= 0
	r9 >>= r4
	w7 s/= -2147483648
	w2 s/= w11
	r5 s/= 63
	r8 s/= r6
	w1 s%= 305419896
	w10 s%= w3
	r0 s%= -2
	r9 s%= r4
	*(u16 *)(r2 - 32768) = 2147483647
	*(u32 *)(r5 + 4660) = 0
	*(u64 *)(r6 - 8) = -2147483648
	*(u8 *)(r10 + 32767) = 63
	store_release((u16 *)(r0 + 0), w3)
	store_release((u32 *)(r4 - 32768), w9)
	store_release((u64 *)(r2 + 4660), r7)
	store_release((u8 *)(r5 - 8), w11)
	*(u16 *)(r6 + 32767) = w8
	*(u32 *)(r10 + 0) = w1
	*(u64 *)(r0 - 32768) = r3
	*(u8 *)(r4 + 4660) = w9
	w7 -= 305419896
	w2 -= w11
	r5 -= -2
	r8 -= r6
	w1 = xchg32_32(r10 - 8, w1)
	r3 = xchg_64(r0 + 32767, r3)
	w9 ^= 2147483647
	w4 ^= w7
	r2 ^= 0
	r11 ^= r5
	r0 = *(u8 *)skb[r1 + 4]
	r0 = *(u16 *)skb[r7 + -2097152]
	r0 = *(u32 *)skb[r3 + 14]
