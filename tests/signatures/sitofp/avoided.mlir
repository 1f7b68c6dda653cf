func.func @to_float(%x: tensor<8xi32>) -> tensor<8xf32> {
  %0 = arith.sitofp %x : tensor<8xi32> to tensor<8xf32>
  return %0 : tensor<8xf32>
}
