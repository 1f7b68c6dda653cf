func.func @forward(%x: tensor<12xf32>) -> tensor<12xf32> {
  %r = math.trunc %x : tensor<12xf32>
  return %r : tensor<12xf32>
}
