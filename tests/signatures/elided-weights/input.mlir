func.func @main(%x: tensor<4096xf32>) -> tensor<4096xf32> {
  %bias = arith.constant dense_resource<__elided__> : tensor<4096xf32>
  %0 = arith.addf %x, %bias : tensor<4096xf32>
  return %0 : tensor<4096xf32>
}
