func.func @main_graph(%x: !torch.vtensor<[1,4,?,?],f32>, %w: !torch.vtensor<[6,4,3,3],f32>) -> !torch.vtensor<[1,6,?,?],f32> attributes {torch.onnx_meta.ir_version = 8 : si64, torch.onnx_meta.opset_version = 17 : si64} {
  %0 = torch.operator "onnx.Conv"(%x, %w) {torch.onnx.auto_pad = "SAME_UPPER", torch.onnx.kernel_shape = [3 : si64, 3 : si64]} : (!torch.vtensor<[1,4,?,?],f32>, !torch.vtensor<[6,4,3,3],f32>) -> !torch.vtensor<[1,6,?,?],f32>
  return %0 : !torch.vtensor<[1,6,?,?],f32>
}
