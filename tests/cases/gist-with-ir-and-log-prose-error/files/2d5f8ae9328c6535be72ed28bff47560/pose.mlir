func.func @angles(%x: tensor<12xf16>) -> tensor<12xf16> {
  %r = math.acos %x : tensor<12xf16>
  return %r : tensor<12xf16>
}
