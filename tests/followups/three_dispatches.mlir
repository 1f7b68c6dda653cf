func.func @main(%x: tensor<2x8xf32>, %w1: tensor<8x20000xf32>, %order: tensor<2x20000xi32>, %w2: tensor<20000x4xi32>) -> tensor<2x4xi32> {
  %scores = stablehlo.dot %x, %w1 : (tensor<2x8xf32>, tensor<8x20000xf32>) -> tensor<2x20000xf32>
  %sorted:2 = "stablehlo.sort"(%scores, %order) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>):
    %c = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }) {dimension = 1 : i64} : (tensor<2x20000xf32>, tensor<2x20000xi32>) -> (tensor<2x20000xf32>, tensor<2x20000xi32>)
  %0 = stablehlo.dot %sorted#1, %w2 : (tensor<2x20000xi32>, tensor<20000x4xi32>) -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}
