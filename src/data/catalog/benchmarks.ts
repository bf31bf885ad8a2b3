/** The field's benchmarks: groups of tables that share a layout, a credit and terms. */

export interface Benchmark {
  folder: string;
  extension: string;
  /** The tables that are each a project of their own: file names without the extension, separated by white space. */
  files?: string;
  /** Each project's versions. The file is `project-version`, unless it follows the version after `=`. */
  releases?: Record<string, string>;
  summary: string;
  credit: string;
  terms: string;
}

const DEFECT_DATA = 'Cite the authors, whose terms hold. The source package, DefectData, declares MIT.';

export const BENCHMARKS = {
  nasa: {
    folder: 'defects/nasa',
    extension: 'arff',
    files: 'CM1 JM1 KC1 KC3 MC1 MC2 MW1 PC1 PC2 PC3 PC4 PC5',
    summary: 'modules of a NASA project; defective or not',
    credit: 'NASA Metrics Data Program, as cleaned by M. Shepperd, Q. Song, Z. Sun and C. Mair (2013)',
    terms: 'Public NASA data; the source states no licence.',
  },
  ck: {
    folder: 'defects/ck',
    extension: 'csv',
    files: `arc berek ckjm e-learning intercafe kalkulator nieruchomosci pdftranslator prop-1 prop-2 prop-3 prop-4 prop-5
    prop-6 redaktor serapion skarbonka sklebagd systemdata szybkafucha termoproject tomcat workflow wspomaganiepi zuzel`,
    releases: {
      ant: '1.3 1.4 1.5 1.6 1.7',
      camel: '1.0 1.2 1.4 1.6',
      forrest: '0.7 0.8',
      ivy: '1.1 1.4 2.0',
      jedit: '3.2 4.0 4.1 4.2 4.3',
      log4j: '1.0 1.1 1.2',
      lucene: '2.0 2.2 2.4',
      pbeans: '1=pbeans1 2=pbeans2',
      poi: '1.5 2.0 2.5 3.0',
      synapse: '1.0 1.1 1.2',
      velocity: '1.4 1.5 1.6',
      xalan: '2.4 2.5 2.6 2.7',
      xerces: '0=xerces-init 1.2 1.3 1.4',
    },
    summary: 'Java classes of one release, with bug counts',
    credit: 'M. Jureczko and L. Madeyski (2010), in the PROMISE repository',
    terms: DEFECT_DATA,
  },
  aeeem: {
    folder: 'defects/aeeem',
    extension: 'csv',
    files: 'equinox jdt lucene mylyn pde',
    summary: 'Java classes and their change history, with bug counts',
    credit: "M. D'Ambros, M. Lanza and R. Robbes",
    terms: DEFECT_DATA,
  },
  softlab: {
    folder: 'defects/softlab',
    extension: 'arff',
    files: 'ar1 ar3 ar4 ar5 ar6',
    summary: 'modules of an embedded controller; defective or not',
    credit: 'SOFTLAB; B. Turhan and others',
    terms: DEFECT_DATA,
  },
  relink: {
    folder: 'defects/relink',
    extension: 'arff',
    files: 'Apache Safe Zxing',
    summary: 'code metrics of one project; defective or not',
    credit: 'ReLink; R. Wu and others',
    terms: DEFECT_DATA,
  },
  eclipse: {
    folder: 'defects/eclipse',
    extension: 'arff',
    files: 'eclipse34_debug eclipse34_swt',
    summary: 'code metrics of a part of Eclipse 3.4; defective or not',
    credit: 'S. Kim and others',
    terms: DEFECT_DATA,
  },
  jira: {
    folder: 'defects/jira',
    extension: 'csv',
    releases: {
      activemq: '5.0.0 5.1.0 5.2.0 5.3.0 5.8.0',
      camel: '1.4.0 2.9.0 2.10.0 2.11.0',
      derby: '10.2.1.6 10.3.1.4 10.5.1.1',
      groovy: '1_5_7 1_6_BETA_1 1_6_BETA_2',
      hbase: '0.94.0 0.95.0 0.95.2',
      hive: '0.9.0 0.10.0 0.12.0',
      jruby: '1.1 1.4.0 1.5.0 1.7.0.preview1',
      lucene: '2.3.0 2.9.0 3.0.0 3.1',
      wicket: '1.3.0-beta1=wicket-1.3.0-incubating-beta-1 1.3.0-beta2 1.5.3',
    },
    summary: 'Java files of one release, with code, process and ownership metrics',
    credit: 'S. Yatish, J. Jiarpakdee, P. Thongtanunam and C. Tantithamthavorn (2019)',
    terms: 'Cite the authors, whose terms hold. The source package, Rnalytica, declares GPL-2.0 or later.',
  },
  adbench: {
    folder: 'adbench',
    extension: 'npz',
    files: `1_ALOI 2_annthyroid 4_breastw 5_campaign 6_cardio 7_Cardiotocography 8_celeba 10_cover 11_donors 12_fault
    14_glass 15_Hepatitis 16_http 17_InternetAds 18_Ionosphere 19_landsat 20_letter 21_Lymphography
    22_magic.gamma 23_mammography 24_mnist 25_musk 26_optdigits 27_PageBlocks 28_pendigits 29_Pima 30_satellite
    31_satimage-2 32_shuttle 33_skin 34_smtp 35_SpamBase 37_Stamps 38_thyroid 39_vertebral 40_vowels 41_Waveform
    42_WBC 43_WDBC 44_Wilt 45_wine 46_WPBC 47_yeast`,
    summary: 'a table of ADBench; normal or anomalous',
    credit: "ADBench, S. Han and others (2022), and each table's authors",
    terms: "ADBench declares BSD-2-Clause; the data keeps its authors' terms.",
  },
} satisfies Record<string, Benchmark>;
