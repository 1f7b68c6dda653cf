func.func @to_half(%x: tensor<8xi32>) -> tensor<8xf16> {
  %0 = arith.sitofp %x : tensor<8xi32> to tensor<8xf16>
  return %0 : tensor<8xf16>
}
