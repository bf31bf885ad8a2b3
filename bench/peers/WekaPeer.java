import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.core.OptionHandler;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Cross-validates an installed Weka classifier and prints one line of JSON, with means over the folds.
 *
 * <pre>java -cp CLASSPATH WekaPeer.java DATA FOLDS COUNT CLASS [FLAG]...</pre>
 *
 * The class column is the last. The flag value ROWS stands for the number of training rows. Times are CPU seconds of
 * the calling thread, so the JVM's start, compiler and collector are not charged, nor are a classifier's own threads.
 */
public class WekaPeer {
  static final int WARM_UP_ROWS = 500;
  static final double WARM_UP_SECONDS = 1;

  record Fold(double accuracy, double fitSeconds, double predictSeconds) {}

  public static void main(String[] args) throws Exception {
    Instances data = DataSource.read(args[0]);
    data.setClassIndex(data.numAttributes() - 1);
    int[] foldOfRow = Arrays.stream(Files.readString(Path.of(args[1])).trim().split("\\s+"))
        .mapToInt(Integer::parseInt).toArray();
    if (foldOfRow.length != data.numInstances()) {
      throw new IllegalArgumentException(foldOfRow.length + " fold numbers for " + data.numInstances() + " rows");
    }
    int[] folds = Arrays.stream(foldOfRow).distinct().sorted().limit(Long.parseLong(args[2])).toArray();
    String className = args[3];
    String[] flags = Arrays.copyOfRange(args, 4, args.length);

    warmUp(className, flags, data);
    Fold[] results = new Fold[folds.length];
    for (int i = 0; i < folds.length; i++) {
      Instances train = new Instances(data, 0);
      Instances test = new Instances(data, 0);
      for (int row = 0; row < foldOfRow.length; row++) {
        (foldOfRow[row] == folds[i] ? test : train).add(data.instance(row));
      }
      results[i] = evaluate(className, flags, train, test);
    }
    System.out.printf(
        "{\"folds\": %s, \"accuracy\": %s, \"auc\": null, \"fitSeconds\": %s, \"predictSeconds\": %s, \"peakBytes\": %s}%n",
        folds.length,
        Arrays.stream(results).mapToDouble(Fold::accuracy).average().orElseThrow(),
        Arrays.stream(results).mapToDouble(Fold::fitSeconds).average().orElseThrow(),
        Arrays.stream(results).mapToDouble(Fold::predictSeconds).average().orElseThrow(),
        peakBytes());
  }

  /** Runs on a sample until the hot loops are compiled. */
  static void warmUp(String className, String[] flags, Instances data) throws Exception {
    Instances shuffled = new Instances(data);
    shuffled.randomize(new Random(1));
    Instances sample = new Instances(shuffled, 0, Math.min(WARM_UP_ROWS, data.numInstances()));
    double end = cpuSeconds() + WARM_UP_SECONDS;
    while (cpuSeconds() < end) evaluate(className, flags, sample, sample);
  }

  static Fold evaluate(String className, String[] flags, Instances train, Instances test) throws Exception {
    Classifier classifier = create(className, flags, train.numInstances());
    double start = cpuSeconds();
    classifier.buildClassifier(train);
    double fitted = cpuSeconds();
    double correct = 0;
    for (int row = 0; row < test.numInstances(); row++) {
      if (classifier.classifyInstance(test.instance(row)) == test.instance(row).classValue()) correct++;
    }
    return new Fold(correct / test.numInstances(), fitted - start, cpuSeconds() - fitted);
  }

  static Classifier create(String className, String[] flags, int trainingRows) throws Exception {
    Classifier classifier = (Classifier) Class.forName(className).getConstructor().newInstance();
    String[] options = Arrays.stream(flags)
        .map(flag -> flag.equals("ROWS") ? Integer.toString(trainingRows) : flag).toArray(String[]::new);
    // Parsing even no options turns debugging off, which spares CSCA an accuracy pass in every generation.
    ((OptionHandler) classifier).setOptions(options);
    weka.core.Utils.checkForRemainingOptions(options);
    // Immunos-99 crashes without its debugging statistics. Reflection, because Weka 3.7 moved the method.
    if (className.endsWith(".Immunos99")) {
      classifier.getClass().getMethod("setDebug", boolean.class).invoke(classifier, true);
    }
    return classifier;
  }

  static double cpuSeconds() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
  }

  /** The process's peak resident size; null outside Linux. */
  static Long peakBytes() throws Exception {
    Path status = Path.of("/proc/self/status");
    if (!Files.exists(status)) return null;
    return 1024 * Long.parseLong(Files.readString(status).split("VmHWM:")[1].trim().split("\\s")[0]);
  }
}
