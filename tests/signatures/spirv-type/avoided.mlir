func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = arith.negf %x : tensor<8xf32>
  return %0 : tensor<8xf32>
}
